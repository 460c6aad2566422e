//! The build-time heap and the interpreter that fills it.

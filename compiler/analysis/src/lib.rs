//! Points-to analysis with heap scanning.

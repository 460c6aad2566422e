//! Calls into the Java package `rimage.hosted`, which drives users' features and libraries' conditions. That code has
//! the privileges of a chosen initializer.

use rimage_eval::{Embedder, ToJava, run, runtime_method};
use rimage_ir::Const;
use rimage_universe::Universe;

use crate::transactions::Transactions;

/// An argument of a call into Java.
pub enum Argument<'a> {
    Text(&'a str),
    Texts(&'a [String]),
    Value(Const),
}

/// Calls a static method of `rimage.hosted.Hosted`. If that fails, it records an error about `subject` and returns
/// `None`. Once there is an error, it calls nothing more.
pub fn call_hosted(
    transactions: &mut Transactions,
    universe: &mut Universe,
    subject: &str,
    name: &str,
    arguments: &[Argument],
) -> Option<Const> {
    if !transactions.evaluator.errors.is_empty() {
        return None;
    }
    let (method, store) =
        (runtime_method(universe, "rimage/hosted/Hosted", name), &mut transactions.evaluator.vm.store);
    let args = Vec::from_iter(arguments.iter().map(|argument| match *argument {
        Argument::Text(text) => text.to_java(store, universe),
        Argument::Texts(texts) => texts.to_vec().to_java(store, universe),
        Argument::Value(value) => value,
    }));
    let outcome = transactions.attempt(universe, &|evaluator, universe| {
        evaluator.initialize(universe, universe[method].owner)?;
        // This makes the class the creator of the objects that the call allocates.
        evaluator.classes.initializing.push(universe[method].owner);
        run(evaluator, universe, method, &args)
    });
    match &outcome {
        Ok(_) => transactions.grant_requests(universe),
        Err((abort, trace)) => {
            transactions.evaluator.errors.push(format!("{subject} failed at build time: {}{trace}", abort.reason))
        }
    }
    Some(outcome.ok()?.unwrap_or(Const::Null))
}

//! What `page/worker.ts` calls. It writes and reads two buffers that are kept here, so no pointer is ever followed.
#![expect(unsafe_code, reason = "only to keep the exports' names, which nothing else in the module has")]

use crate::Playground;
use serde_json::json;
use std::cell::RefCell;

thread_local! {
    static REQUEST: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static ANSWER: RefCell<String> = const { RefCell::new(String::new()) };
    static PLAYGROUND: RefCell<Playground> = {
        std::panic::set_hook(Box::new(|panic| ANSWER.set(panic.to_string())));
        RefCell::new(Playground::new())
    };
}

/// Where to write a request of so many bytes.
#[unsafe(no_mangle)]
extern "C" fn bhv_request(length: usize) -> *mut u8 {
    REQUEST.set(vec![0; length]);
    REQUEST.with_borrow_mut(Vec::as_mut_ptr)
}

/// If this traps, the answer is the panic's message, or is empty.
#[unsafe(no_mangle)]
extern "C" fn bhv_ask() {
    ANSWER.take();
    let answer = PLAYGROUND.with_borrow_mut(|playground| {
        playground.answer(serde_json::from_slice(&REQUEST.take()).expect("the page sends only requests"))
    });
    let answer = match answer {
        Ok(answer) => json!({ "answer": answer }),
        Err(refusal) => json!({ "refusal": refusal }),
    };
    ANSWER.set(answer.to_string());
}

#[unsafe(no_mangle)]
extern "C" fn bhv_answer() -> *const u8 {
    ANSWER.with_borrow(|answer| answer.as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn bhv_answer_length() -> usize {
    ANSWER.with_borrow(String::len)
}

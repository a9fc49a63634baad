//! Makes rustc write unwinding, atomics, wide integers, trait objects, assembly and a state machine.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, mpsc};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum State {
    Between,
    Word,
    Number,
    Quoted,
}

fn scan(text: &str, emit: &mut dyn FnMut(State, u128)) {
    let (mut state, mut value) = (State::Between, 0_u128);
    for byte in text.bytes() {
        state = match state {
            State::Between if byte == b'"' => State::Quoted,
            State::Between if byte.is_ascii_digit() => State::Number,
            State::Between => State::Word,
            State::Number if byte.is_ascii_digit() => {
                value = value.saturating_mul(10) + u128::from(byte - b'0');
                State::Number
            }
            State::Quoted if byte != b'"' => State::Quoted,
            State::Word | State::Number | State::Quoted => {
                emit(state, std::mem::take(&mut value));
                State::Between
            }
        };
    }
}

fn main() {
    let (totals, (sender, receiver)) = (Arc::new(Mutex::new(HashMap::<State, f64>::new())), mpsc::channel());
    for argument in std::env::args() {
        let sender = sender.clone();
        std::thread::spawn(move || scan(&argument, &mut |state, value| sender.send((state, value)).unwrap()));
    }
    drop(sender);
    receiver.iter().for_each(|(state, value)| *totals.lock().unwrap().entry(state).or_default() += (value as f64).sqrt());
    let sorted = std::panic::catch_unwind(|| totals.lock().unwrap().drain().collect::<BTreeMap<_, _>>());
    println!("{:?}", std::hint::black_box(sorted));
}

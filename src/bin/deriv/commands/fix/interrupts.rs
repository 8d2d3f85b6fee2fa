//! Holds back Ctrl-C and its kin while a file is half written.

use std::ffi::c_int;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use signal_hook::consts::TERM_SIGNALS;
use signal_hook::{flag, low_level};

const NO_SIGNAL: usize = 0;

pub struct Interrupts {
    are_allowed: Arc<AtomicBool>,
    pending: Arc<AtomicUsize>,
}

impl Interrupts {
    pub fn install() -> io::Result<Interrupts> {
        let interrupts = Interrupts {
            are_allowed: Arc::new(AtomicBool::new(true)),
            pending: Arc::new(AtomicUsize::new(NO_SIGNAL)),
        };
        for &signal in TERM_SIGNALS {
            flag::register_usize(signal, interrupts.pending.clone(), signal as usize)?;
            flag::register_conditional_default(signal, interrupts.are_allowed.clone())?;
        }
        Ok(interrupts)
    }

    /// A signal that arrives during the task ends the process after it.
    pub fn held_during<T>(&self, task: impl FnOnce() -> T) -> io::Result<T> {
        self.are_allowed.store(false, Ordering::SeqCst);
        let result = task();
        self.are_allowed.store(true, Ordering::SeqCst);
        match self.pending.load(Ordering::SeqCst) {
            NO_SIGNAL => Ok(result),
            signal => low_level::emulate_default_handler(signal as c_int).map(|()| result),
        }
    }
}

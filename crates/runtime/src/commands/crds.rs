//! `crds`: the controller's CRDs as one YAML stream.

use std::io::{self, ErrorKind, Write};

use crate::Controller;

pub fn print(controller: Controller) -> io::Result<()> {
    let mut output = io::stdout().lock();
    let mut documents = controller.crds.iter().map(|crd| crd.strip_prefix("---\n").unwrap_or(crd).trim_end());
    match documents.try_for_each(|document| writeln!(output, "---\n{document}")) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

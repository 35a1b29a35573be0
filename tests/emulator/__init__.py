"""A local AWS for Tack's tests and demo. See docs/emulator.md."""

from emulator.calls import Call, Reply
from emulator.emulator import Emulator
from emulator.faults import Fault
from emulator.replies import error_reply

__all__ = ["Call", "Emulator", "Fault", "Reply", "error_reply"]

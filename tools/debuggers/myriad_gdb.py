"""In GDB: source tools/debuggers/myriad_gdb.py"""

import functools
import operator
import sys
from pathlib import Path

import gdb
import gdb.printing

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent))
from myriad_numbers import FORMATS


class Printer:
    def __init__(self, show, value):
        self.show = show
        self.value = value

    def to_string(self):
        return self.show(lambda *path: int(functools.reduce(operator.getitem, path, self.value)))


printers = gdb.printing.RegexpCollectionPrettyPrinter("myriad")
for name, show in FORMATS.items():
    printers.add_printer(name, f"^{name}$", functools.partial(Printer, show))
gdb.printing.register_pretty_printer(None, printers, replace=True)

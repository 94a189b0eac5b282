"""In LLDB: command script import tools/debuggers/myriad_lldb.py"""

import sys

sys.dont_write_bytecode = True
from myriad_numbers import FORMATS


def summary(value, _internals):
    if value.GetType().IsReferenceType():
        value = value.Dereference()

    def member(*path):
        found = value
        for name in path:
            found = found.GetChildMemberWithName(name)
        unsigned = "unsigned" in found.GetType().GetCanonicalType().GetName()
        return found.GetValueAsUnsigned() if unsigned else found.GetValueAsSigned()

    return FORMATS[value.GetType().GetCanonicalType().GetUnqualifiedType().GetName()](member)


def __lldb_init_module(debugger, _internals):
    for name in FORMATS:
        debugger.HandleCommand(f"type summary add --skip-pointers --python-function {__name__}.summary {name}")

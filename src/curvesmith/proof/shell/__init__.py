"""What the host can see and do, for any traffic on the bus.

`port` finds the core's registers and slots from how they behave, and `rules` is the register map
as a model that runs beside the core. `host` proves that the two agree, and gives the program's
proof the states in which an operation can begin. `buses` does the same for the adapter. `front`
and `keys` are for what a defended core has between the two.
"""

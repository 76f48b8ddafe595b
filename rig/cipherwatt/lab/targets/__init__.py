"""Places to run a workload: a Linux `Host`, or a `Board` that boots the firmware.

A kind of target is the module of that name. docs/architecture.md says what it declares.
"""

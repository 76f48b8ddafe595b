# The name under which a lab's own port may include it.
include ports/emulated/emulated.mk

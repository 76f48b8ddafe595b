"""How the advice notebook's table looks. Its figures are shaped in the notebook."""

from cipherwatt.advise.tables import readable

LOOKS = {"ranking": readable}

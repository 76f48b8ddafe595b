"""For `./run`: prints what recording needs, as a list of env/debian/ would. Takes a study."""

import sys

from cipherwatt.studies.across.recording import stand_in_tools

if __name__ == "__main__":
    print(
        *sorted({f"{tool.probe} {tool.package}" for tool in stand_in_tools(*sys.argv[1:2])}),
        sep="\n",
    )

"""`python -m linkcheck`"""

from linkcheck.cli.app import main

main()

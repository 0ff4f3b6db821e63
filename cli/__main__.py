"""python -m dilemmas.cli"""

from . import main

main()

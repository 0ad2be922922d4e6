from hearhear.cli import main

main()

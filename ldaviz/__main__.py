from ldaviz.cli import main

main()

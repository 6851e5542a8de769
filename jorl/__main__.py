from jorl._cli.app import main

main()

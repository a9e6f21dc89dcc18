from simcli.commands.main import main

main()

from tfvis.cli.main import main

main()

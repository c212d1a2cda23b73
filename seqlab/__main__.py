from seqlab.command import main

if __name__ == "__main__":
    main()

"""Start MuCoCO Studio. Hugging Face Spaces runs this file."""

from demo.launch import main

if __name__ == "__main__":
    main()

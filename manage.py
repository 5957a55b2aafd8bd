#!/usr/bin/env python
from propure.command import main

if __name__ == "__main__":
    main()

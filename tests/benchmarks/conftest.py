# Run by `make bench`. Importing these modules needs a scratch site, which pytest does not make.
collect_ignore_glob = ["*"]

"""Benchmarks on generated inputs. `python3 -m bench --help` says how to run them."""

# A front for CMake. `make test SANITIZE=address,undefined` tests under the sanitizers.
JOBS ?= $(shell nproc)
SANITIZE ?=
PREFIX ?= /usr/local
TEST_BUILD = build/$(if $(SANITIZE),sanitized,test)
MAKEFLAGS += --no-print-directory

.PHONY: all demo install package wheel installable test test-threads test-packages bench endurance docs lint \
  format clean

all:
	@test -f build/CMakeCache.txt || cmake -S . -B build
	@cmake --build build -j $(JOBS)

demo:
	@scripts/install-packages build
	@$(MAKE) all
	build/lakatos learn examples/grandparent

install: all
	cmake --install build --prefix $(PREFIX)

package:
	@scripts/install-packages build package
	@$(MAKE) all
	cpack --config build/CPackConfig.cmake -B build/packages

wheel: all
	python3 -m pip wheel --quiet --no-deps --config-settings build-dir=build -w build/packages .

test:
	@scripts/install-packages build mpi test bench
	@cmake -S . -B $(TEST_BUILD) -DLAKATOS_TESTS=ON -DLAKATOS_WERROR=ON \
	  -DLAKATOS_SANITIZE=$(SANITIZE) -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG="-O1 -g"
	@cmake --build $(TEST_BUILD) -j $(JOBS)
	ctest --test-dir $(TEST_BUILD) -j $(JOBS) --output-on-failure

test-threads:
	@cmake -S . -B build/threads -DLAKATOS_TESTS=ON -DLAKATOS_SANITIZE=thread -DCMAKE_BUILD_TYPE=Debug
	@cmake --build build/threads -j $(JOBS) --target lakatos test_base test_driver
	ctest --test-dir build/threads -R 'test_(threads|base|driver)$$' --output-on-failure

installable:
	@scripts/install-packages build mpi package installed
	@$(MAKE) package
	@$(MAKE) wheel

# Tests the packages, the Python API and the manual's examples, as installed.
test-packages: installable
	scripts/with-packages build/packages python -m unittest discover -s $(CURDIR)/tests/installed

# `make bench BENCH="--markdown 'learn/*'"` passes arguments; BENCH=--help lists them.
bench:
	@scripts/install-packages build bench
	@$(MAKE) all
	@cmake --build build --target bench_calls
	python3 -m bench $(BENCH)

# Rewrites docs/commands.md from the tables of commands and options, and the output of every
# example in the README and docs/.
docs: all
	build/lakatos --generate markdown > docs/commands.md
	@$(MAKE) installable
	scripts/with-packages build/packages python $(CURDIR)/tests/installed/manual.py

# 10,000 calls, some of which time out, must leave the host's memory and threads flat.
endurance: all
	@cmake --build build --target bench_endurance
	build/bench_endurance

lint:
	@scripts/install-packages build mpi test lint
	scripts/lint

format:
	git ls-files -co --exclude-standard '*.c' '*.h' | xargs clang-format -i

clean:
	rm -rf build

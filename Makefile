# A front for CMake. `make test SANITIZE=address,undefined` tests under the sanitizers.
JOBS ?= $(shell nproc)
SANITIZE ?=
TEST_BUILD = build/$(if $(SANITIZE),sanitized,test)
MAKEFLAGS += --no-print-directory

.PHONY: all demo test lint format clean

all:
	@test -f build/Makefile || cmake -S . -B build
	@cmake --build build -j $(JOBS)

demo:
	@scripts/install-packages build
	@$(MAKE) all
	build/lakatos learn examples/grandparent

test:
	@scripts/install-packages build test
	@cmake -S . -B $(TEST_BUILD) -DLAKATOS_TESTS=ON -DLAKATOS_WERROR=ON \
	  -DLAKATOS_SANITIZE=$(SANITIZE) -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG="-O1 -g"
	@cmake --build $(TEST_BUILD) -j $(JOBS)
	ctest --test-dir $(TEST_BUILD) -j $(JOBS) --output-on-failure

lint:
	@scripts/install-packages build test lint
	scripts/lint

format:
	git ls-files -co --exclude-standard '*.c' '*.h' | xargs clang-format -i

clean:
	rm -rf build

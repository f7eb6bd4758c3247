# `make run` and `make test` need only Python 3.11 or later. See README.md.

PYTHON ?= python3
DEVICE ?= $(if $(filter bench-gpu,$(MAKECMDGOALS)),cuda,cpu)
# A file, a folder, a URL, or a name such as wikipedia:simple.
COLLECTION ?=
DRAFT ?= services/sidelight/sample/example-draft.md
INDEX ?= .cache/index
# A folder with wiki/ and car/, as docs/performance.md describes. Only benchmarks and weights need it.
DATA ?=

ifeq ($(filter $(DEVICE),cpu cuda),)
$(error DEVICE is cpu or cuda)
endif
ifeq ($(filter bench-gpu,$(MAKECMDGOALS))$(shell command -v nvidia-smi),bench-gpu)
$(error bench-gpu needs an NVIDIA GPU and its driver, and nvidia-smi is not here)
endif

TORCH := 2.13.0
VENV := $(if $(filter cuda,$(DEVICE)),.venv-cuda,.venv)
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install -qq --disable-pip-version-check --no-deps
WIKI_INDEX := .cache/wiki
# A path or a URL as one shell word, with a leading ~ expanded.
path = $(if $(filter ~/%,$(firstword $1)),"$$HOME"/'$(subst ','\'',$(subst ^~/,,^$1))','$(subst ','\'',$1)')
USE := $(if $(COLLECTION),--index $(call path,$(INDEX))) --device $(DEVICE)
PROTOC = $(BIN)/python -m grpc_tools.protoc -Iprotos --python_out=$1 --pyi_out=$1 \
	--grpc_python_out=$1 protos/sidelight/v1/*.proto

.PHONY: cluster loadtest run test lint protos lock weights bench bench-gpu wiki-index

run: $(VENV)/ready
	@$(if $(COLLECTION),$(BIN)/sidelight build $(call path,$(COLLECTION)) --index $(call path,$(INDEX)))
	@$(BIN)/sidelight suggest $(call path,$(DRAFT)) $(USE)
	@echo
	@exec $(BIN)/sidelight serve $(USE) $(if $(COLLECTION),--watch)

cluster: $(VENV)/ready
	@$(if $(COLLECTION),$(BIN)/sidelight build $(call path,$(COLLECTION)) --index $(call path,$(INDEX)))
	@exec $(BIN)/python deploy/cluster.py $(if $(COLLECTION),--index $(call path,$(INDEX)))

test: $(VENV)/dev-ready
	OMP_NUM_THREADS=1 $(BIN)/pytest -n 3 --dist loadgroup

lint: $(VENV)/dev-ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	@rm -rf .cache/protos && mkdir -p .cache/protos && $(call PROTOC,.cache/protos)
	@diff -r -x __pycache__ -x __init__.py .cache/protos/sidelight/v1 services/sidelight/v1 \
		|| { echo "The generated code is stale: run make protos" >&2; exit 1; }

protos: $(VENV)/dev-ready
	rm -f services/sidelight/v1/*_pb2*
	$(call PROTOC,services)

wiki-index: $(VENV)/ready
	@test -d $(call path,$(DATA))/wiki/train || { echo "Set DATA to a folder with wiki/train" >&2; exit 1; }
	$(BIN)/sidelight build $(call path,$(DATA))/wiki/train --index $(WIKI_INDEX) --name Wikipedia \
		--licence "CC BY-SA 3.0"

weights: wiki-index
	$(BIN)/python -m sidelight.builder.training.keyphrases $(WIKI_INDEX)
	$(BIN)/python -m sidelight.builder.training.shipped $(WIKI_INDEX) --device $(DEVICE)

# ONLY names sections. WIKI is an index of wiki/train, to use in place of a new build.
bench: $(VENV)/bench-ready
	$(BIN)/python loadtest/bench.py $(call path,$(DATA)) $(ONLY) \
		$(if $(WIKI),--index $(call path,$(WIKI)))

bench-gpu: $(VENV)/ready
	$(BIN)/python loadtest/gpu.py

# On the sample, or with DATA, on the Wikipedia index and drafts that it does not hold.
loadtest: $(VENV)/bench-ready $(if $(DATA),wiki-index)
	$(BIN)/python loadtest/run.py \
		$(if $(DATA),--index $(WIKI_INDEX) --drafts $(call path,$(DATA))/wiki/test/articles.jsonl.zst)

# Needs uv. CUDA's packages are left out of the CPU's lock, and torch comes from its own index.
LOCK := uv pip compile pyproject.toml requirements/build.in -q --python-version 3.11 \
	--no-header --no-annotate -c .cache/torch.txt
WITHOUT_TORCH := grep -Ev '^(torch=|triton|nvidia-|cuda-)'
lock:
	mkdir -p .cache && echo 'torch==$(TORCH)' > .cache/torch.txt
	$(LOCK) --universal | $(WITHOUT_TORCH) > requirements/cpu.txt
	echo faiss-cpu > .cache/without.txt
	$(LOCK) requirements/cuda.in --excludes .cache/without.txt -c requirements/cpu.txt \
		--python-platform x86_64-manylinux_2_28 > requirements/cuda.txt
	uv pip compile --group dev -q --python-version 3.11 --universal --no-header --no-annotate \
		-c requirements/cpu.txt > requirements/dev.txt
	uv pip compile --group bench -q --python-version 3.11 --universal --no-header --no-annotate \
		-c requirements/cpu.txt | $(WITHOUT_TORCH) > requirements/bench.txt

$(VENV)/ready: requirements/$(DEVICE).txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Sidelight needs Python 3.11 or later: set PYTHON")'
	@echo "Installing into $(VENV). This happens once."
	@$(PYTHON) -m venv --clear $(VENV)
ifeq ($(DEVICE)-$(shell uname -s),cpu-Linux)
# PyPI's torch for Linux brings gigabytes of CUDA. A wheel that pip can find locally comes first.
	@$(INSTALL) --no-index torch==$(TORCH)+cpu 2>/dev/null \
		|| $(INSTALL) --index-url https://download.pytorch.org/whl/cpu torch==$(TORCH)+cpu
else ifeq ($(DEVICE),cpu)
	@$(INSTALL) torch==$(TORCH)
endif
	@$(INSTALL) -r requirements/$(DEVICE).txt
	@$(INSTALL) --no-build-isolation -e .
	@touch $@

$(VENV)/dev-ready $(VENV)/bench-ready: $(VENV)/%-ready: $(VENV)/ready requirements/%.txt
	@$(INSTALL) -r requirements/$*.txt
	@touch $@

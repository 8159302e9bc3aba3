# Each target is `python -m book._tools TARGET`; `make help` lists them.
PYTHON = python3
TARGETS = help book chapter serve course class pdf verify seeds test lint bench

# What follows `make` is passed on through the environment, unexpanded, so it stays text. A
# misspelt setting is passed on too, and so is refused instead of ignored.
SETTINGS := $(filter-out PYTHON,$(foreach v,$(.VARIABLES),$(if $(filter command,$(origin $v)),$v)))
$(foreach v,$(SETTINGS),$(eval override export $v := $$(value $v)))

# These may also be set in the environment, as in `PROFILE=quick make book`.
book chapter course pdf: SETTINGS += PROFILE
book chapter pdf: SETTINGS += SOLUTIONS
chapter: SETTINGS += NAME PARAMS
class: SETTINGS += GAMES
verify: SETTINGS += SEED
seeds: SETTINGS += SEEDS

.PHONY: $(TARGETS)
.NOTPARALLEL:
$(TARGETS):
	@"$(PYTHON)" -m book._tools $@ $(foreach v,$(SETTINGS),"$v=$$$v")

.DEFAULT:
	@echo "Error: the command must be one of $(TARGETS)" >&2; exit 2

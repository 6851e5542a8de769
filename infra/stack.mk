STACK ?= jorl
ARCHITECTURE ?= arm64
# More of the template's parameters, as in PARAMETERS="Shards=8 AlarmEmail=...".
PARAMETERS ?=
PYTHON313 ?= python3.13

# SAM pins old versions of what jorl needs, so it has an environment of its own.
SAM := build/sam/bin/sam
RUNTIME := build/runtime/bin/python
LAYER := build/own-processor/JorlLayer
OWN_ARCHITECTURE := $(if $(filter x86_64,$(shell uname -m)),x86_64,arm64)
OFFLINE := AWS_ACCESS_KEY_ID=testing AWS_SECRET_ACCESS_KEY=testing AWS_DEFAULT_REGION=us-east-1 \
	AWS_EC2_METADATA_DISABLED=true
export SAM_CLI_TELEMETRY := 0
# boto3 and SAM read only the second name.
ifdef AWS_REGION
export AWS_DEFAULT_REGION ?= $(AWS_REGION)
endif

.PHONY: demo-stack build-stack deploy lint-stack own-layer check-layer

demo-stack: $(INSTALLED)
	$(BIN)/python -m infra.demo

build-stack: $(SAM)
	ARCHITECTURE=$(ARCHITECTURE) $(OFFLINE) $(SAM) build

deploy: $(INSTALLED) build-stack
	$(SAM) deploy --stack-name $(STACK) --resolve-s3 --capabilities CAPABILITY_IAM \
		--no-fail-on-empty-changeset --parameter-overrides Architecture=$(ARCHITECTURE) $(PARAMETERS)
	$(BIN)/python infra/first_model.py $(STACK)

lint-stack: $(INSTALLED) $(SAM)
	$(OFFLINE) $(SAM) validate --lint
	$(BIN)/python -m infra.template > build/translated.json
	$(OFFLINE) build/sam/bin/cfn-lint build/translated.json
	npx --yes asl-validator@4.0.0 --json-path infra/retraining.asl.json

own-layer: $(SAM)
	ARCHITECTURE=$(OWN_ARCHITECTURE) $(OFFLINE) $(SAM) build --build-dir $(dir $(LAYER))

check-layer: $(INSTALLED) $(RUNTIME) own-layer
	$(BIN)/python -m infra.check_layer $(RUNTIME) $(LAYER)

$(SAM):
	$(PYTHON) -m venv build/sam
	build/sam/bin/python $(PIP_INSTALL) aws-sam-cli

$(RUNTIME):
	$(PYTHON313) -m venv build/runtime
	$@ $(PIP_INSTALL) awslambdaric

"""Publishes the default model to a deployed stack that has none: `python first_model.py STACK`.

It is run as a file, since importing `infra` swaps the caller's credentials for dummies.
"""

import sys

from jorl._cli.publish import publish
from jorl._core.errors import JorlError
from jorl._core.s3.calls import calling, client


def publish_first_model(stack: str) -> None:
    with calling(f"the stack {stack}"):
        (found,) = client("cloudformation").describe_stacks(StackName=stack)["Stacks"]
    outputs = {x["OutputKey"]: x["OutputValue"] for x in found["Outputs"]}
    publish(f"s3://{outputs['ModelBucket']}", "default", if_empty=True)


if __name__ == "__main__":
    try:
        publish_first_model(sys.argv[1])
    except JorlError as error:
        sys.exit(
            f"{error}\nThe stack may have no model yet. Fix the cause, and run `make deploy` again."
        )

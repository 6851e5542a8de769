"""Creates the template's resources through boto3, as moto's CloudFormation cannot hold them."""

import io
import json
import re
import zipfile

import boto3

from infra.template import ROOT, Template


def provision(template: Template) -> None:
    _roles(template)
    provision_storage(template)
    _functions(template)
    _state_machines(template)


def provision_storage(template: Template) -> None:
    _queues(template)
    _buckets(template)


def _roles(template: Template) -> None:
    iam = boto3.client("iam")
    for id_, policy in template.of_type("IAM::ManagedPolicy").items():
        iam.create_policy(
            PolicyName=template.name(id_), PolicyDocument=json.dumps(policy["PolicyDocument"])
        )
    for id_, role in template.of_type("IAM::Role").items():
        name, trust = template.name(id_), json.dumps(role["AssumeRolePolicyDocument"])
        iam.create_role(RoleName=name, AssumeRolePolicyDocument=trust)
        for arn in role.get("ManagedPolicyArns", ()):
            iam.attach_role_policy(RoleName=name, PolicyArn=arn)
        for policy in role.get("Policies", ()):
            document = json.dumps({"Version": "2012-10-17"} | policy["PolicyDocument"])
            iam.put_role_policy(
                RoleName=name, PolicyName=policy["PolicyName"], PolicyDocument=document
            )


def _queues(template: Template) -> None:
    queues = template.of_type("SQS::Queue")
    for id_ in sorted(queues, key=lambda x: "RedrivePolicy" in queues[x]):
        attributes = {name: json.dumps(value) for name, value in queues[id_].items()}
        boto3.client("sqs").create_queue(QueueName=template.name(id_), Attributes=attributes)


def _buckets(template: Template) -> None:
    s3 = boto3.client("s3")
    for id_, bucket in template.of_type("S3::Bucket").items():
        s3.create_bucket(Bucket=(name := template.name(id_)))
        if versioning := bucket.get("VersioningConfiguration"):
            s3.put_bucket_versioning(Bucket=name, VersioningConfiguration=versioning)
        if notified := bucket.get("NotificationConfiguration", {}).get("QueueConfigurations"):
            queues = [{"QueueArn": x["Queue"], "Events": [x["Event"]]} for x in notified]
            s3.put_bucket_notification_configuration(
                Bucket=name, NotificationConfiguration={"QueueConfigurations": queues}
            )


def _functions(template: Template) -> None:
    for id_, function in template.of_type("Lambda::Function").items():
        with zipfile.ZipFile(code := io.BytesIO(), "w") as archive:
            archive.write(ROOT / function["Code"]["S3Key"] / "handler.py", "handler.py")
        boto3.client("lambda").create_function(
            FunctionName=template.name(id_),
            Code={"ZipFile": code.getvalue()},
            **{name: function[name] for name in ("Runtime", "Handler", "Role", "Timeout")},
        )


def _state_machines(template: Template) -> None:
    for id_, machine in template.of_type("StepFunctions::StateMachine").items():
        definition = (ROOT / machine["DefinitionS3Location"]["Key"]).read_text()
        for name, value in machine["DefinitionSubstitutions"].items():
            definition = definition.replace(f"${{{name}}}", value)
        # moto waits in real time.
        definition = re.sub(r'"(IntervalSeconds|BackoffRate)": \d+', r'"\1": 1', definition)
        boto3.client("stepfunctions").create_state_machine(
            name=template.name(id_), definition=definition, roleArn=machine["RoleArn"]
        )

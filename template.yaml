AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: jorl's API, bulk linking and retraining. docs/aws.md is the runbook.

Parameters:
  Architecture:
    Type: String
    Default: arm64
    AllowedValues: [arm64, x86_64]
    Description: The layer must be built for the same one; `make deploy ARCHITECTURE=...` sets both.
  BucketPrefix:
    Type: String
    Default: jorl
    AllowedPattern: "[a-z0-9][a-z0-9-]{0,25}"
    Description: Starts the names of the drop bucket and the schedule. Two stacks in one account and region need two.
  RequestsPerSecond: {Type: Number, Default: 50, MinValue: 1}
  BulkConcurrency: {Type: Number, Default: 5, MinValue: 2, MaxValue: 1000}
  Schedule: {Type: String, Default: "cron(0 3 ? * SUN *)", Description: "When to retrain, in UTC."}
  # An inline Map runs 40 items at once, and a run's history holds 25,000 events.
  Shards:
    Type: Number
    Default: 4
    MinValue: 1
    MaxValue: 40
    Description: The parts into which training and adaptation split their posts.
  ShardConcurrency:
    Type: Number
    Default: 4
    MinValue: 1
    MaxValue: 40
    Description: The shards that run at once. With BulkConcurrency, leave some of the account's Lambda concurrency to the API.
  Epochs: {Type: Number, Default: 20, MinValue: 1, MaxValue: 30}
  Seed: {Type: Number, Default: 0}
  LeastGain:
    Type: Number
    Default: 0.005
    MinValue: 0
    Description: The F1 by which a retrained or adapted model must beat the serving one.
  AlarmEmail: {Type: String, Default: ""}

Conditions:
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]

Globals:
  Function:
    Runtime: python3.13
    Handler: handler.handle
    Architectures: [!Ref Architecture]
    Layers: [!Ref JorlLayer]
    MemorySize: 1769 # one whole core
    Environment:
      Variables:
        POWERTOOLS_SERVICE_NAME: !Ref AWS::StackName
        POWERTOOLS_METRICS_NAMESPACE: jorl

Resources:
  JorlLayer:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile, WorkingDirectory: .}
    Properties:
      ContentUri: layers/jorl
      CompatibleRuntimes: [python3.13]
      RetentionPolicy: Delete

  ModelBucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration: [ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}]
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      VersioningConfiguration: {Status: Enabled}
      LifecycleConfiguration:
        Rules:
          - {Status: Enabled, AbortIncompleteMultipartUpload: {DaysAfterInitiation: 2}}
          - {Status: Enabled, NoncurrentVersionExpiration: {NoncurrentDays: 90}}
  ModelBucketPolicy:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref ModelBucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt ModelBucket.Arn, !Sub "${ModelBucket.Arn}/*"]
            Condition: {Bool: {aws:SecureTransport: "false"}}

  DropBucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    DependsOn: DropQueuePolicy
    Properties:
      # Named, so that the queue's policy can name it without a cycle.
      BucketName: !Sub ${BucketPrefix}-drops-${AWS::AccountId}-${AWS::Region}
      BucketEncryption:
        ServerSideEncryptionConfiguration: [ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}]
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      VersioningConfiguration: {Status: Enabled}
      LifecycleConfiguration:
        Rules:
          - {Status: Enabled, AbortIncompleteMultipartUpload: {DaysAfterInitiation: 2}}
          # A dead letter lasts 14 days, and needs its version.
          - {Status: Enabled, NoncurrentVersionExpiration: {NoncurrentDays: 30}}
      NotificationConfiguration:
        QueueConfigurations: [{Event: "s3:ObjectCreated:*", Queue: !GetAtt DropQueue.Arn}]
  DropBucketPolicy:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref DropBucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt DropBucket.Arn, !Sub "${DropBucket.Arn}/*"]
            Condition: {Bool: {aws:SecureTransport: "false"}}

  ResultBucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration: [ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}]
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      LifecycleConfiguration:
        Rules:
          - {Status: Enabled, AbortIncompleteMultipartUpload: {DaysAfterInitiation: 2}}
          - {Status: Enabled, Prefix: scratch/, ExpirationInDays: 30}
  ResultBucketPolicy:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref ResultBucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt ResultBucket.Arn, !Sub "${ResultBucket.Arn}/*"]
            Condition: {Bool: {aws:SecureTransport: "false"}}

  TrainingBucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration: [ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}]
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      LifecycleConfiguration:
        Rules:
          - {Status: Enabled, AbortIncompleteMultipartUpload: {DaysAfterInitiation: 2}}
          # A failed run can be redriven for 14 days, and needs its scratch.
          - {Status: Enabled, Prefix: scratch/, ExpirationInDays: 30}
  TrainingBucketPolicy:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref TrainingBucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt TrainingBucket.Arn, !Sub "${TrainingBucket.Arn}/*"]
            Condition: {Bool: {aws:SecureTransport: "false"}}

  DropQueue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 5400 # six times the function's timeout, as AWS advises
      MessageRetentionPeriod: 604800
      SqsManagedSseEnabled: true
      RedrivePolicy: {deadLetterTargetArn: !GetAtt DeadLetterQueue.Arn, maxReceiveCount: 5}
  DeadLetterQueue:
    Type: AWS::SQS::Queue
    Properties: {MessageRetentionPeriod: 1209600, SqsManagedSseEnabled: true}
  DropQueuePolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref DropQueue]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: s3.amazonaws.com}
            Action: sqs:SendMessage
            Resource: !GetAtt DropQueue.Arn
            Condition:
              StringEquals: {aws:SourceAccount: !Ref AWS::AccountId}
              ArnEquals:
                aws:SourceArn: !Sub arn:${AWS::Partition}:s3:::${BucketPrefix}-drops-${AWS::AccountId}-${AWS::Region}

  HttpApi:
    Type: AWS::Serverless::HttpApi
    Properties:
      Auth: {EnableIamAuthorizer: true, DefaultAuthorizer: AWS_IAM}
      DefaultRouteSettings:
        ThrottlingRateLimit: !Ref RequestsPerSecond
        ThrottlingBurstLimit: !Ref RequestsPerSecond

  Logs:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: 30}
  LoggingPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: ["logs:CreateLogStream", "logs:PutLogEvents"]
            Resource: !GetAtt Logs.Arn

  # Each role may list the buckets in which it looks for a key: S3 else says 403 for a missing one.
  ApiFunction:
    Type: AWS::Serverless::Function
    Metadata: {SkipBuild: true}
    Properties:
      CodeUri: functions/api
      Role: !GetAtt ApiRole.Arn
      Timeout: 29
      LoggingConfig: {LogGroup: !Ref Logs}
      Environment:
        Variables:
          MODEL_BUCKET: !Ref ModelBucket
      Events:
        Link: {Type: HttpApi, Properties: {ApiId: !Ref HttpApi, Method: POST, Path: /link}}
        Entities: {Type: HttpApi, Properties: {ApiId: !Ref HttpApi, Method: POST, Path: /entities}}
        Model: {Type: HttpApi, Properties: {ApiId: !Ref HttpApi, Method: GET, Path: /model}}
  ApiRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: "sts:AssumeRole"}]
      ManagedPolicyArns: [!Ref LoggingPolicy]
      Policies:
        - PolicyName: api
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: "s3:GetObject", Resource: !Sub "${ModelBucket.Arn}/*"}
              - {Effect: Allow, Action: "s3:ListBucket", Resource: !GetAtt ModelBucket.Arn}

  BulkFunction:
    Type: AWS::Serverless::Function
    Metadata: {SkipBuild: true}
    Properties:
      CodeUri: functions/bulk
      Role: !GetAtt BulkRole.Arn
      Timeout: 900
      # A long file sends itself on; each call gets further, so the loop ends.
      RecursiveLoop: Allow
      LoggingConfig: {LogGroup: !Ref Logs}
      Environment:
        Variables:
          MODEL_BUCKET: !Ref ModelBucket
          DROP_BUCKET: !Ref DropBucket
          RESULT_BUCKET: !Ref ResultBucket
          QUEUE_URL: !Ref DropQueue
      Events:
        Drops:
          Type: SQS
          Properties:
            Queue: !GetAtt DropQueue.Arn
            BatchSize: 1
            ScalingConfig: {MaximumConcurrency: !Ref BulkConcurrency}
  BulkRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: "sts:AssumeRole"}]
      ManagedPolicyArns: [!Ref LoggingPolicy]
      Policies:
        - PolicyName: bulk
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: "s3:GetObject", Resource: !Sub "${ModelBucket.Arn}/*"}
              - {Effect: Allow, Action: ["s3:GetObject", "s3:GetObjectVersion"], Resource: !Sub "${DropBucket.Arn}/*"}
              - {Effect: Allow, Action: ["s3:GetObject", "s3:PutObject"], Resource: !Sub "${ResultBucket.Arn}/*"}
              - Effect: Allow
                Action: "s3:ListBucket"
                Resource: [!GetAtt ModelBucket.Arn, !GetAtt DropBucket.Arn, !GetAtt ResultBucket.Arn]
              - {Effect: Allow, Action: "s3:ListBucketVersions", Resource: !GetAtt DropBucket.Arn}
              - Effect: Allow
                Action: ["sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:GetQueueAttributes", "sqs:SendMessage"]
                Resource: !GetAtt DropQueue.Arn

  PlanFunction:
    Type: AWS::Serverless::Function
    Metadata: {SkipBuild: true}
    Properties:
      CodeUri: functions/retrain_plan
      Role: !GetAtt PlanRole.Arn
      Timeout: 900
      MemorySize: 3008
      LoggingConfig: {LogGroup: !Ref Logs}
      Environment:
        Variables:
          MODEL_BUCKET: !Ref ModelBucket
          TRAINING_BUCKET: !Ref TrainingBucket
          SHARDS: !Ref Shards
          SHARD_CONCURRENCY: !Ref ShardConcurrency
          EPOCHS: !Ref Epochs
          SEED: !Ref Seed
  PlanRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: "sts:AssumeRole"}]
      ManagedPolicyArns: [!Ref LoggingPolicy]
      Policies:
        - PolicyName: retrain-plan
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: "s3:GetObject", Resource: !Sub "${ModelBucket.Arn}/models/*"}
              - {Effect: Allow, Action: "s3:GetObject", Resource: !Sub "${TrainingBucket.Arn}/*"}
              - Effect: Allow
                Action: "s3:PutObject"
                Resource: [!Sub "${TrainingBucket.Arn}/scratch/*", !Sub "${TrainingBucket.Arn}/reports/*"]
              - {Effect: Allow, Action: "s3:ListBucket", Resource: [!GetAtt ModelBucket.Arn, !GetAtt TrainingBucket.Arn]}

  StepFunction:
    Type: AWS::Serverless::Function
    Metadata: {SkipBuild: true}
    Properties:
      CodeUri: functions/retrain_step
      Role: !GetAtt StepRole.Arn
      Timeout: 900
      LoggingConfig: {LogGroup: !Ref Logs}
      Environment:
        Variables:
          TRAINING_BUCKET: !Ref TrainingBucket
  StepRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: "sts:AssumeRole"}]
      ManagedPolicyArns: [!Ref LoggingPolicy]
      Policies:
        - PolicyName: retrain-step
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: ["s3:GetObject", "s3:PutObject"]
                Resource: !Sub "${TrainingBucket.Arn}/scratch/*"

  PromoteFunction:
    Type: AWS::Serverless::Function
    Metadata: {SkipBuild: true}
    Properties:
      CodeUri: functions/retrain_promote
      Role: !GetAtt PromoteRole.Arn
      Timeout: 900
      MemorySize: 3008
      LoggingConfig: {LogGroup: !Ref Logs}
      Environment:
        Variables:
          MODEL_BUCKET: !Ref ModelBucket
          TRAINING_BUCKET: !Ref TrainingBucket
          LEAST_GAIN: !Ref LeastGain
  PromoteRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}, Action: "sts:AssumeRole"}]
      ManagedPolicyArns: [!Ref LoggingPolicy]
      Policies:
        - PolicyName: retrain-promote
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: ["s3:GetObject", "s3:PutObject"], Resource: !Sub "${ModelBucket.Arn}/models/*"}
              - {Effect: Allow, Action: "s3:GetObject", Resource: !Sub "${TrainingBucket.Arn}/scratch/*"}
              - Effect: Allow
                Action: "s3:PutObject"
                Resource: [!Sub "${TrainingBucket.Arn}/seen/*", !Sub "${TrainingBucket.Arn}/reports/*"]
              - {Effect: Allow, Action: "s3:ListBucket", Resource: !GetAtt ModelBucket.Arn}

  Retraining:
    Type: AWS::Serverless::StateMachine
    Properties:
      DefinitionUri: infra/retraining.asl.json
      DefinitionSubstitutions:
        PlanFunction: !GetAtt PlanFunction.Arn
        StepFunction: !GetAtt StepFunction.Arn
        PromoteFunction: !GetAtt PromoteFunction.Arn
      Policies:
        - Version: "2012-10-17"
          Statement:
            - Effect: Allow
              Action: lambda:InvokeFunction
              Resource: [!GetAtt PlanFunction.Arn, !GetAtt StepFunction.Arn, !GetAtt PromoteFunction.Arn]
      Events:
        Scheduled:
          Type: ScheduleV2
          Properties: {Name: !Sub "${BucketPrefix}-retraining", ScheduleExpression: !Ref Schedule, Input: "{}"}

  AlarmTopic:
    Type: AWS::SNS::Topic
  AlarmSubscription:
    Type: AWS::SNS::Subscription
    Condition: HasAlarmEmail
    Properties: {TopicArn: !Ref AlarmTopic, Protocol: email, Endpoint: !Ref AlarmEmail}
  ApiErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The API gave a 5xx reply.
      Namespace: AWS/ApiGateway
      MetricName: 5xx
      Dimensions: [{Name: ApiId, Value: !Ref HttpApi}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]
  BulkErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A drop raised an error, and will be tried again.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{Name: FunctionName, Value: !Ref BulkFunction}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]
  DeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A drop failed five times; fix the cause and redrive.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt DeadLetterQueue.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]
  FailedDropsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A drop could not be read; its manifest says why.
      Namespace: jorl
      MetricName: FailedDrops
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]
  LoadFailuresAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The published version will not load; roll back.
      Namespace: jorl
      MetricName: LoadFailures
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]
  StoreFailuresAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Functions keep failing to read the model bucket, and serve what they have loaded; the log says why.
      Namespace: jorl
      MetricName: StoreFailures
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 12
      DatapointsToAlarm: 3 # a passing fault needs nobody
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]
  FailedRunsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Retraining failed.
      Namespace: AWS/States
      MetricName: ExecutionsFailed
      Dimensions: [{Name: StateMachineArn, Value: !Ref Retraining}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]
  TimedOutRunsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Retraining took over 12 hours.
      Namespace: AWS/States
      MetricName: ExecutionsTimedOut
      Dimensions: [{Name: StateMachineArn, Value: !Ref Retraining}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

Outputs:
  ApiUrl: {Value: !Sub "https://${HttpApi}.execute-api.${AWS::Region}.${AWS::URLSuffix}"}
  ModelBucket: {Value: !Ref ModelBucket}
  DropBucket: {Value: !Ref DropBucket}
  ResultBucket: {Value: !Ref ResultBucket}
  TrainingBucket: {Value: !Ref TrainingBucket}
  DeadLetterQueueArn: {Value: !GetAtt DeadLetterQueue.Arn}
  RetrainingArn: {Value: !Ref Retraining}

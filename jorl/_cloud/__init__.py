"""S3, SQS, and the registry of versions in a bucket."""

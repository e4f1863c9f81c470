# Both run the cfnls on the PATH. It skips the YAML and JSON files that are not templates.
- id: cfnls
  name: cfnls check
  description: Find the mistakes in CloudFormation and SAM templates
  entry: cfnls check --only-templates
  language: system
  files: (?i)\.(ya?ml|json|template|cfn)$
  require_serial: true

- id: cfnls-fmt
  name: cfnls fmt
  description: Format CloudFormation and SAM templates
  entry: cfnls fmt --only-templates
  language: system
  files: (?i)\.(ya?ml|json|template|cfn)$
  require_serial: true

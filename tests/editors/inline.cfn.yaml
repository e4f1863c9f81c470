Resources:
  Python:
    Type: AWS::Lambda::Function
    Properties:
      Role:
        Fn::ImportValue: role
      Runtime: python3.13
      Handler: index.handler
      Description: !Ref AWS::StackName
      Code:
        ZipFile: |
          def handler(event, context):
              return 1
  Node:
    Type: AWS::Lambda::Function
    Properties:
      Role: {'Fn::ImportValue': role}
      Runtime: nodejs22.x
      Handler: index.handler
      Code:
        ZipFile: !Sub |
          exports.handler = async () => '${AWS::Region}';
  Launch:
    Type: AWS::EC2::LaunchTemplate
    Properties:
      VersionDescription: |
        while this is prose
      LaunchTemplateData:
        UserData:
          Fn::Base64: |
            #!/bin/bash -e
            until yum update; do sleep 1; done

//! Rules on the resources of one service, or a few alike.

mod api_gateway;
mod auto_scaling;
mod cloud_front;
mod code_pipeline;
mod dynamo_db;
mod ec2;
mod ec2_volumes;
mod ecs;
mod elasti_cache;
mod iam;
mod iam_actions;
mod lambda;
mod lambda_runtimes;
mod lambda_triggers;
mod load_balancing;
mod management;
mod messaging;
mod offerings;
mod rds;
mod route53;
mod step_functions;
mod storage;
mod vpc;

pub(super) static MODULES: &[super::Rules] = &[
    api_gateway::RULES,
    auto_scaling::RULES,
    cloud_front::RULES,
    code_pipeline::RULES,
    dynamo_db::RULES,
    ec2::RULES,
    ec2_volumes::RULES,
    ecs::RULES,
    elasti_cache::RULES,
    iam::RULES,
    iam_actions::RULES,
    lambda::RULES,
    lambda_runtimes::RULES,
    lambda_triggers::RULES,
    load_balancing::RULES,
    management::RULES,
    messaging::RULES,
    offerings::RULES,
    rds::RULES,
    route53::RULES,
    step_functions::RULES,
    storage::RULES,
    vpc::RULES,
];

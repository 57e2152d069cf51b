//! A gRPC server with health checks, reflection and a graceful shutdown.

use std::error::Error;

use prost::{DecodeError, Message};
use prost_types::FileDescriptorSet;
use tokio_util::sync::CancellationToken;
use tonic::service::Routes;
use tonic_health::ServingStatus;
use tonic_health::server::{HealthReporter, health_reporter};
use tonic_reflection::server::Builder as ReflectionBuilder;
use turnwire_proto::ProtoFile;
use turnwire_server::{Limits, Listener};

/// In a health check, the empty name stands for the server as a whole.
const WHOLE_SERVER: &str = "";
/// A request for reflection holds only a name.
const MAX_REFLECTION_BYTES: usize = 4096;

/// Serves `routes`, with health checks and reflection for the services of `proto`, until `stop`.
/// It then takes no new call, and returns once those in progress are answered.
pub async fn serve(
    listener: Listener,
    routes: Routes,
    proto: ProtoFile,
    limits: Limits,
    stop: CancellationToken,
) -> Result<(), Box<dyn Error + Send + Sync>> {
    let services = service_names(proto)?;
    let (reporter, health_service) = health_reporter();
    report_health(&reporter, &services, ServingStatus::Serving).await;

    let routes = routes
        .add_service(health_service)
        .add_service(reflection(proto).build_v1()?.max_decoding_message_size(MAX_REFLECTION_BYTES))
        .add_service(
            reflection(proto).build_v1alpha()?.max_decoding_message_size(MAX_REFLECTION_BYTES),
        );
    let report_the_stop = async {
        stop.cancelled().await;
        report_health(&reporter, &services, ServingStatus::NotServing).await;
    };

    let serving = turnwire_server::serve(listener, routes.into_axum_router(), limits, stop.clone());
    tokio::join!(serving, report_the_stop);
    Ok(())
}

/// The full name of each service in `proto`, such as `turnwire.tablut.v1.Rules`.
fn service_names(proto: ProtoFile) -> Result<Vec<String>, DecodeError> {
    let files = FileDescriptorSet::decode(proto.descriptors)?.file;
    let services = files.iter().flat_map(|file| &file.service);
    Ok(services.map(|service| format!("{}.{}", proto.package, service.name())).collect())
}

async fn report_health(reporter: &HealthReporter, services: &[String], status: ServingStatus) {
    reporter.set_service_status(WHOLE_SERVER, status).await;
    for service in services {
        reporter.set_service_status(service, status).await;
    }
}

/// grpcurl can call only what reflection lists, so the health service is listed too.
fn reflection(proto: ProtoFile) -> ReflectionBuilder<'static> {
    ReflectionBuilder::configure()
        .register_encoded_file_descriptor_set(proto.descriptors)
        .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
}

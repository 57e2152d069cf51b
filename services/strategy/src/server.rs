use std::error::Error;

use prost::Message;
use prost_types::{FileDescriptorSet, ServiceDescriptorProto};
use tokio::net::TcpListener;
use tonic::service::Routes;
use tonic::transport::Server;
use tonic::transport::server::TcpIncoming;
use tonic_health::ServingStatus;
use tonic_reflection::server::Builder;
use turnwire_proto::ProtoFile;

/// Serves `routes`, with health and reflection for the services of `contract`, until `stop`. It
/// then takes no new call, and returns once those in progress are answered.
pub async fn serve(
    listener: TcpListener,
    routes: Routes,
    contract: ProtoFile,
    stop: impl Future<Output = ()>,
) -> Result<(), Box<dyn Error + Send + Sync>> {
    let files = FileDescriptorSet::decode(contract.descriptors)?.file;
    let named =
        |service: &ServiceDescriptorProto| format!("{}.{}", contract.package, service.name());
    let services: Vec<String> = files.iter().flat_map(|file| &file.service).map(named).collect();
    let (reporter, health) = tonic_health::server::health_reporter();
    let report = async |status| {
        for service in [String::new()].iter().chain(&services) {
            reporter.set_service_status(service, status).await;
        }
    };
    report(ServingStatus::Serving).await;

    // grpcurl can call only what reflection lists, so the health service is listed too.
    let reflection = || {
        Builder::configure()
            .register_encoded_file_descriptor_set(contract.descriptors)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let routes = routes
        .add_service(health)
        .add_service(reflection().build_v1()?)
        .add_service(reflection().build_v1alpha()?);
    let draining = async {
        stop.await;
        report(ServingStatus::NotServing).await;
    };
    let incoming = TcpIncoming::from(listener).with_nodelay(Some(true));
    Ok(Server::builder()
        .add_routes(routes)
        .serve_with_incoming_shutdown(incoming, draining)
        .await?)
}

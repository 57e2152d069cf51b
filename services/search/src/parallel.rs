/// Splits `items` among `threads`, and joins what `job` makes of each share, in their order.
pub fn in_parallel<I: Sync, T: Send>(
    items: &[I],
    threads: usize,
    job: impl Fn(&[I]) -> Vec<T> + Sync,
) -> Vec<T> {
    std::thread::scope(|scope| {
        let shares = items.chunks(items.len().div_ceil(threads.max(1)).max(1));
        let workers: Vec<_> = shares.map(|share| scope.spawn(|| job(share))).collect();
        workers
            .into_iter()
            .flat_map(|worker| worker.join().expect("self-play does not panic"))
            .collect()
    })
}

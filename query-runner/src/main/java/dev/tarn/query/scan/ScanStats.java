package dev.tarn.query.scan;

/** How much a statement reads. A file that two references to its table share counts once, but its bytes twice. */
public record ScanStats(long bytes, long files, long filesListed, long partitions, long partitionsTotal) {}

/** Runs statements on a Trino cluster that reads the same catalog. */
@NullMarked
package dev.tarn.query.remote;

import org.jspecify.annotations.NullMarked;

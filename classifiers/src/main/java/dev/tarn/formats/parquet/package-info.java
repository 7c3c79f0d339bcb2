/** Parquet footers, and the columns that they describe. DuckDB reads the rows. */
@NullMarked
package dev.tarn.formats.parquet;

import org.jspecify.annotations.NullMarked;

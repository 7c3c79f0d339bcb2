/** From a table to its partitions and files, and from those to a relation that DuckDB can read. */
@NullMarked
package dev.tarn.query.scan;

import org.jspecify.annotations.NullMarked;

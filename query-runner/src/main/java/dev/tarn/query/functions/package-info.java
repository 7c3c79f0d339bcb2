/** Trino's functions, operators and casts, each as the DuckDB expression that means the same. */
@NullMarked
package dev.tarn.query.functions;

import org.jspecify.annotations.NullMarked;

/** Athena's SQL as a library: {@link dev.tarn.query.QueryRunner} opens sessions, which run statements. */
@NullMarked
package dev.tarn.query;

import org.jspecify.annotations.NullMarked;

/** Avro container files, on Apache Avro. */
@NullMarked
package dev.tarn.formats.avro;

import org.jspecify.annotations.NullMarked;

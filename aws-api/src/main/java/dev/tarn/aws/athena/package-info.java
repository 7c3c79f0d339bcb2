/** Athena's protocol, over the query runner. */
@NullMarked
package dev.tarn.aws.athena;

import org.jspecify.annotations.NullMarked;

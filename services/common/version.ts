/** The release of Apache Hadoop whose protocols and output Tusker follows. */
export const HADOOP_VERSION = '3.5.0';

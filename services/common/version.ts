/** The release of Apache Hadoop whose protocols and output Tusker follows. */
export const HADOOP_VERSION = '3.4.2';

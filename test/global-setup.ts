export default function setup({ provide }) {
  provide("postgresUrl", process.env.FAULTLINE_TEST_DATABASE_URL);
}

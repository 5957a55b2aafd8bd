"""What `calculate_borrowing_power` takes and gives."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field

from properties.shapes import Amount, Input, Money, Number, Part, Percent, Share
from properties.states import State
from strategies.finance.calculation import Calculation
from strategies.finance.fields import Buyer, InterestOnlyYears, InterestRate, LoanYears, advanced, also_called
from strategies.finance.rulebook import DEFAULTS, ZERO
from strategies.finance.tax.earnings import Earnings, earnings

Years = Annotated[Number, Field(ge=0, le=40)]


class ExistingLoan(Input):
    name: str | None = Field(None, max_length=160)
    balance: Amount
    interest_rate: InterestRate | None = Field(None, title="Interest rate")
    years_left: Years | None = Field(None, title="Years left", gt=0)
    interest_only_years: Years = Field(ZERO, title="Interest-only years left")
    monthly_repayment: Amount | None = Field(None, title="Repayment a month", description="If years_left is not known.")
    home: bool | None = Field(None, title="For the home that you live in")

    _other_names = also_called(balance="amount owing", interest_rate="rate", years_left="years loan_years")


class BorrowingInput(Input):
    savings: Amount | None = None
    annual_income: Amount | None = Field(None, title="Income a year", description="Before tax, without rent.")
    partner_income: Amount | None = Field(None, title="Partner's income a year")
    household_income: Amount | None = advanced(None, "Combined income a year", "A couple's, if not given for each.")
    state: State | None = Field(None, description="Where you would buy.")
    monthly_housing_cost: Amount | None = Field(
        None, title="Housing cost a month", description="Rent, board or home loan repayments."
    )
    housing: Literal["rent", "mortgage"] | None = Field(None, title="That cost is")
    monthly_living_costs: Amount | None = Field(None, title="Living costs a month", description="Apart from housing.")
    weekly_rent: Amount | None = Field(None, title="Expected weekly rent", description="From the new property.")
    existing_debt: Amount = Field(ZERO, title="Existing home and investment loans")
    deposit_percent: Share = Field(DEFAULTS["deposit_percent"], title="Deposit")
    interest_rate: InterestRate = Field(DEFAULTS["interest_rate"], title="Interest rate")
    buyer: Buyer = Field("investor", description="A home is one to live in.")
    new_dwelling: bool = advanced(False, "New dwelling", "For a first home's duty.")
    regional: bool = advanced(False, "Outside the capital and large centres", "For the 5% Deposit Scheme's cap.")
    children: int = advanced(0, "Children", ge=0, le=20)
    existing_loans: list[ExistingLoan] = advanced(
        [], "Existing loans, each on its own terms", "Leave these out of existing_debt.", max_length=420
    )
    existing_weekly_rent: Amount = advanced(ZERO, "Weekly rent from properties you own")
    usable_equity: Amount = advanced(ZERO, "Equity to borrow for the deposit")
    study_loan: Amount = advanced(ZERO, "Study loan (HELP) balance")
    partner_study_loan: Amount = advanced(ZERO, "Partner's study loan balance")
    salary_packaging: Amount = advanced(ZERO, "Salary packaged a year", "The untaxed part of annual_income.")
    partner_salary_packaging: Amount = advanced(ZERO, "Partner's salary packaged a year")
    fringe_benefits: Amount | None = advanced(None, "Reportable fringe benefits")
    partner_fringe_benefits: Amount | None = advanced(None, "Partner's reportable fringe benefits")
    monthly_other_repayments: Amount = advanced(ZERO, "Car and personal loans a month")
    credit_card_limits: Amount = advanced(ZERO, "Credit card limits")
    cash_buffer: Amount = advanced(ZERO, "Savings to keep aside")
    buying_costs: Amount | None = advanced(None, "Other buying costs")
    loan_years: LoanYears = advanced(30, "Loan term in years")
    interest_only_years: InterestOnlyYears = advanced(0, "Interest-only years")

    @property
    def earnings(self) -> Earnings:
        return earnings(self.annual_income, self.partner_income, self.household_income)

    @property
    def owing(self) -> Decimal:
        return self.existing_debt + sum((loan.balance for loan in self.existing_loans), ZERO)


class BudgetLine(Part):
    name: str
    amount: Money = Field(description="A month. A cost is negative.")


class BorrowingPower(Calculation):
    max_price: Money
    limited_by: Literal["savings", "income"]
    provisional: bool
    missing: list[str] = Field(description="Inputs that would firm it up.")
    max_price_by_savings: Money | None
    max_price_by_income: Money | None
    max_price_with_larger_deposit: Money | None = Field(description="Where income limits, using all the savings.")
    max_price_with_deposit_scheme: Money | None = Field(
        None, description="For a first home with no deposit given, where the 5% Deposit Scheme reaches higher."
    )
    max_loan: Money | None = Field(description="The most that income can service.")
    loan: Money = Field(description="At max_price, as are the figures below.")
    deposit: Money
    duty: Money
    lmi: Money
    cash_needed: Money
    monthly_repayment: Money = Field(description="Of principal and interest.")
    assessment_rate: Percent
    monthly_surplus: Money | None = Field(description="What a lender would count as free for the new loan.")
    budget: list[BudgetLine] = Field(description="As a lender would test it. It sums to monthly_surplus.")
    debt_to_income: Number | None
